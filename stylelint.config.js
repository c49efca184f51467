// Keeps the style sheets to what the browsers in package.json's `browserslist` have.
// A browser that lacks one of these keeps its own look, and loses nothing.
const harmless = ["css-focus-visible", "css-paged-media", "css-resize", "css-scrollbar", "css-touch-action", "css3-cursors-grab"];

export default {
  ignoreFiles: ["app/pages/vendor/**"],
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: { "plugin/no-unsupported-browser-features": [true, { ignore: harmless, ignorePartialSupport: true }] },
};
