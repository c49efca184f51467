// Keeps the pages to what the browsers in package.json's `browserslist` have.
import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import globals from "globals";

export default [
  { ignores: ["app/pages/vendor/"] },
  compat.configs["flat/recommended"],
  es.configs["flat/restrict-to-es2021"],
  {
    languageOptions: { globals: globals.browser },
    // The pages ask whether these are there before they use them.
    settings: {
      lintAllEsApis: true,
      polyfills: ["navigator.wakeLock", "document.fullscreenEnabled", "document.fullscreenElement", "document.exitFullscreen"],
    },
    rules: { "es-x/no-regexp-lookbehind-assertions": "error" },
  },
];
