"""Prints SciPy's figures for a file with a line a seed: A's over and under, then B's."""
import json
import sys

import numpy
from scipy import stats


def paired(a, _a_under, b, _b_under):
    test = stats.ttest_rel(b, a)
    return [*test.confidence_interval(), test.pvalue]


def ratio(*columns):
    def difference(a, a_under, b, b_under, axis):
        return b.sum(axis) / b_under.sum(axis) - a.sum(axis) / a_under.sum(axis)

    return stats.bootstrap(columns, difference, paired=True, method="percentile", random_state=1).confidence_interval


def share(a, *_):
    return stats.binomtest(int(a.sum()), len(a)).proportion_ci(method="wilson")


question = {"paired": paired, "ratio": ratio, "share": share}[sys.argv[1]]
print(json.dumps(list(question(*numpy.loadtxt(sys.argv[2]).T))))
