// Crossing segments, and trigonometry from power series, as libm's differs between machines.
#include "common/geometry.h"

bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d, float *share) {
    Vec2 first = vec_sub(b, a), second = vec_sub(d, c), gap = vec_sub(c, a);
    float area = vec_cross(first, second);
    float along_first = vec_cross(gap, second), along_second = vec_cross(gap, first);
    if (area < 0) {
        area = -area;
        along_first = -along_first;
        along_second = -along_second;
    }
    if (area == 0 || along_first < 0 || along_first > area || along_second < 0 || along_second > area) {
        return false;
    }
    if (share) {
        *share = along_first / area;
    }
    return true;
}

// Good from -pi/2 to pi/2.
static double sine_series(double x) {
    static const double RATIOS[] = {1.0 / (18 * 19), 1.0 / (16 * 17), 1.0 / (14 * 15),
                                    1.0 / (12 * 13), 1.0 / (10 * 11), 1.0 / (8 * 9),
                                    1.0 / (6 * 7),   1.0 / (4 * 5),   1.0 / (2 * 3)};
    double sum = 1;
    for (unsigned term = 0; term < sizeof RATIOS / sizeof RATIOS[0]; term++) {
        sum = 1 - x * x * RATIOS[term] * sum;
    }
    return x * sum;
}

double exact_sine(double angle) {
    double half_turns = floor(angle / PI + 0.5);
    double sine = sine_series(angle - half_turns * PI);
    return floor(half_turns / 2) * 2 == half_turns ? sine : -sine;
}

double exact_cosine(double angle) {
    return exact_sine(angle + PI / 2);
}

// Good from 0 to 1. Above tan(pi/12), the angle is first turned back by pi/6.
static double arctangent_series(double x) {
    static const double TAN_15 = 0.2679491924311227, TAN_30 = 0.5773502691896257;
    static const double TERMS[] = {1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                   1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    double turned = 0;
    if (x > TAN_15) {
        x = (x - TAN_30) / (1 + x * TAN_30);
        turned = PI / 6;
    }
    double sum = 0;
    for (unsigned term = 0; term < sizeof TERMS / sizeof TERMS[0]; term++) {
        sum = TERMS[term] - x * x * sum;
    }
    return turned + x * sum;
}

double exact_arctangent(double y, double x) {
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0) {
        return 0;
    }
    double angle = up <= across ? arctangent_series(up / across) : PI / 2 - arctangent_series(across / up);
    angle = x < 0 ? PI - angle : angle;
    return y < 0 ? -angle : angle;
}

Vec2 vec_from_angle(float radians) {
    return vec((float)exact_cosine(radians), (float)exact_sine(radians));
}

float vec_angle(Vec2 a) {
    return (float)exact_arctangent(a.y, a.x);
}
