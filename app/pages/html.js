import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export { useContext, useEffect, useLayoutEffect, useRef, useState } from "./vendor/hooks.js";
export const html = htm.bind(h);

const RIGHT_TO_LEFT = /([\u0590-\u08ff]+(?:,? [\u0590-\u08ff]+)*)/;

/** A sentence in which a right-to-left name cannot pull the numbers and stops after it to its other side. @param {string} text */
export const isolated = (text) => text.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 ? html`<bdi>${part}</bdi>` : part));

/** A message with any command that it quotes set as code. @param {string} text */
export const message = (text) => text.split(/`(overhand [^`]*)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : isolated(part)));

/** @param {string} words */
export const sentence = (words) => words.charAt(0).toUpperCase() + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");

/** @param {unknown[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} word */
export const titled = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {number} fraction */
export const percent = (fraction) => `${fraction * 100}%`;

/** @param {Event} event */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;

/** `at(-1)` is too new for some phones. @template T @param {readonly T[]} items @returns {T | undefined} */
export const last = (items) => items[items.length - 1];
