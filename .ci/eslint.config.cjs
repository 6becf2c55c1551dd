// Its packages are installed outside the checkout, and found through NODE_PATH.
const js = require("@eslint/js");
const compat = require("eslint-plugin-compat");
const esx = require("eslint-plugin-es-x");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  // Windows 7 ends at Chrome 109 and Firefox 115, and older iPhones end at Safari 15.
  compat.configs["flat/recommended"],
  esx.configs["flat/restrict-to-es2022"],
  {
    settings: { browsers: ["chrome 109", "firefox 115", "safari 15.4"], lintAllEsApis: true },
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: {
      // These are refused by their names, even where ESLint cannot tell that they belong to an array.
      ...Object.fromEntries(
        ["toreversed", "tosorted", "tospliced", "with"].map((name) => [
          `es-x/no-array-prototype-${name}`,
          ["error", { aggressive: true }],
        ]),
      ),
      "es-x/no-array-prototype-findlast-findlastindex": "off",
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // A scenario's text must never be parsed as markup.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
