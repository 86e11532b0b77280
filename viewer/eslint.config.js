// The recommended rules, and a few that keep text from becoming markup or code.
import recommended from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
    recommended.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            curly: "error",
            eqeqeq: "error",
            "no-eval": "error",
            "no-new-func": "error",
            "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    { files: ["tests/*.js"], languageOptions: { globals: globals.node } },
];
