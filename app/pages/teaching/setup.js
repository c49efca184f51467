// Teaching the faces of a table's own deck and its kinds of token, looking them over, and forgetting them.
import { classes, counted, html, titled, useEffect, useState } from "../html.js";
import { get, once, post } from "../link.js";
import { Index, faceName } from "../shell/card.js";
import { Dialog, confirm } from "../shell/dialog.js";
import { Icon } from "../shell/icons.js";
import { Faces } from "../shell/picker.js";
import { closeDialog, openDialog } from "../state.js";

/** @typedef {Api["Pictured"]} Pictured */
/** @typedef {(sample: Pictured, name: string) => Promise<boolean>} Teach */

/** @type {Record<string, string>} */
const NO_FACE = { JOKER: "Joker", BACK: "Back" };
/** @param {string} face */
const spoken = (face) => NO_FACE[face] ?? faceName(face);
/** @param {{face: string}} props */
const Label = ({ face }) => (face in NO_FACE ? html`<span class="index">${NO_FACE[face]}</span>` : html`<${Index} face=${face} />`);

/** It goes on to the next card by itself. @param {{cards: Pictured[], names: readonly string[], teach: Teach}} props */
function Naming({ cards, names, teach }) {
  const [at, setAt] = useState(0);
  const next = () => (at + 1 < cards.length ? setAt(at + 1) : closeDialog());
  const say = async (/** @type {string} */ name) => (await teach(cards[at], name)) && next();
  return html`<${Dialog} title="Which card is this?" wide>
    <div class="naming">
      <img src=${cards[at].picture} alt="The card to name" data-sample=${cards[at].id} />
      <div>
        ${cards.length > 1 && html`<p class="soft" role="status">Card ${at + 1} of ${cards.length}</p>`}
        <div class="actions">
          <button ...${once(() => say("JOKER"))}>A joker</button>
          <button ...${once(() => say("BACK"))}>The deck’s back</button>
          ${cards.length > 1 && html`<button ...${once(next)}>Skip</button>`}
        </div>
      </div>
    </div>
    <${Faces} faces=${names.filter((name) => !(name in NO_FACE))} pick=${say} />
  <//>`;
}

/** @param {Pictured} card */
const explain = (card) =>
  openDialog(
    () => html`<${Dialog} title="This card cannot be taught as it lies">
      <div class="naming"><img src=${card.picture} alt="The card as it was cut out" /><p>${card.fault} Then look at the table again.</p></div>
    <//>`,
  );

/** @param {{taught: Api["Taught"], cards: readonly Pictured[], teach: Teach, forget: (ids: string[]) => void}} props */
function Deck({ taught, cards, teach, forget }) {
  const name = (/** @type {Pictured} */ card) => {
    const following = card.name ? [] : cards.filter((it) => !it.name && !it.fault && it !== card);
    openDialog(() => html`<${Naming} cards=${[card, ...following]} names=${taught.face_names} teach=${teach} />`);
  };
  const { faces } = taught;
  const forgetAll = () =>
    confirm("Forget the deck?", [`${counted(faces.length, "face")} would have to be taught again.`], "Forget", () =>
      forget(faces.map((it) => it.id)),
    );
  return html`<section class="panel lessons" aria-label="Cards">
    <h2>Cards</h2>
    <p class="soft">For decks with no letters, or with no ranks at all. Lay the strange faces apart and out of the glare, then tap any that is unread or misread.</p>
    <div class="samples" role="group" aria-label="Cards on the table">
      ${cards.map(
        (
          card,
        ) => html`<button key=${card.id} class=${classes("sample", !card.name && "unread")} onClick=${() => (card.fault ? explain(card) : name(card))}>
          <img src=${card.picture} alt="" />${card.name ? html`<${Label} face=${card.name} />` : card.fault ? "Move it" : "Name it"}
        </button>`,
      )}
    </div>
    ${
      faces.length > 0 &&
      html`<header><h3 class="caption">${counted(faces.length, "face")} taught</h3><button class="quiet" onClick=${forgetAll}>Forget them all</button></header>
      <ul class="samples" aria-label="Taught faces">
        ${faces.map(
          ({ id, picture, name }) => html`<li key=${id} class="sample">
            <img src=${picture} alt="" /><${Label} face=${name} />
            <button class="quiet" aria-label="Forget ${spoken(name ?? "")}" ...${once(() => forget([id]))}>Forget</button>
          </li>`,
        )}
      </ul>`
    }
  </section>`;
}

/** @param {{taught: Api["Taught"], tokens: readonly Pictured[], teach: Teach, forget: (ids: string[]) => void}} props */
function Tokens({ taught, tokens, teach, forget }) {
  const { kind_names: names, kinds } = taught;
  const name = (/** @type {Pictured} */ token) => {
    const say = async (/** @type {string} */ kind) => (await teach(token, kind)) && closeDialog();
    openDialog(
      () => html`<${Dialog} title=${token.count > 1 ? `Which kind are these ${token.count} tokens?` : "Which kind of token is this?"}>
        <div class="naming">
          <img class="round" src=${token.picture} alt="The token to name" />
          <div class="actions">${names.map((kind) => html`<button ...${once(() => say(kind))}>${titled(kind)}</button>`)}</div>
        </div>
      <//>`,
    );
  };
  const lacking = names.filter((kind) => !kinds.some((it) => it.name === kind));
  return html`<section class="panel lessons" aria-label="Tokens">
    <h2>Tokens</h2>
    <p class="soft">
      ${!names.length && "Start a game that is played with tokens, then come back to show some of each kind."}
      ${lacking.length > 0 && `Lay out a few of each kind, and tap each group. Still to teach: ${lacking.map(titled).join(", ")}.`}
      ${names.length > 0 && !lacking.length && "Every kind is taught. Tap a group to teach its kind afresh."}
    </p>
    ${taught.too_alike.map(
      ([a, b]) =>
        html`<p class="problem" role="alert"><${Icon} name="warning" /><span>${titled(a)} and ${titled(b)} look too alike and will be mixed up: use another colour for one of them.</span></p>`,
    )}
    <div class="samples" role="group" aria-label="Tokens on the table">
      ${(names.length ? tokens : []).map(
        (token) => html`<button key=${token.id} class=${classes("sample", !token.name && "unread")} onClick=${() => name(token)}>
          <img class="round" src=${token.picture} alt="" />${token.name ? titled(token.name) : token.count > 1 ? "Name them" : "Name it"}
          <small class="soft">${counted(token.count, "token")}</small>
        </button>`,
      )}
    </div>
    ${
      kinds.length > 0 &&
      html`<h3 class="caption">${counted(kinds.length, "kind")} taught</h3>
      <ul class="samples" aria-label="Taught kinds">
        ${kinds.map(
          ({ id, picture }) => html`<li key=${id} class="sample">
            <img class="round" src=${picture} alt="" />${titled(id)}
            <button class="quiet" aria-label="Forget ${titled(id)}" ...${once(() => forget([id]))}>Forget</button>
          </li>`,
        )}
      </ul>`
    }
  </section>`;
}

/** @param {{screen: Shown}} props */
export function TeachingSection({ screen }) {
  const [taught, setTaught] = useState(/** @type {Api["Taught"] | null} */ (null));
  const [looked, setLooked] = useState(/** @type {Api["Looked"] | null} */ (null));
  const [looking, setLooking] = useState(true);
  const review = async () => setTaught(await get("/api/setup/teaching"));
  const look = async () => {
    setLooking(true);
    const [seen] = await Promise.all([get("/api/setup/teaching/look"), review()]);
    setLooked(seen);
    setLooking(false);
  };
  useEffect(() => void look(), [screen.game?.id]);

  /** @type {Teach} */
  const teach = async (sample, name) => {
    if ((await post("/api/setup/teaching/teach", { sample: sample.id, name })).problem) return false;
    const named = (/** @type {Pictured} */ it) => (it.id === sample.id ? { ...it, name } : it);
    setLooked((was) => was && { ...was, cards: was.cards.map(named), tokens: was.tokens.map(named) });
    void review();
    return true;
  };
  const forget = (/** @type {string[]} */ ids) => post("/api/setup/teaching/forget", { ids }).then(look);

  const { cards = [], tokens = [], absent = "" } = looked ?? {};
  return html`<h1>Teach your cards and tokens</h1>
    <p class="soft lead">An ordinary pack needs no teaching. Of whatever you teach, small pictures are kept on this computer until you have them forgotten.</p>
    <div class="actions looking">
      <button class="primary" disabled=${looking} onClick=${look}><${Icon} name="camera" />Look at the table</button>
      <p class="soft" role="status">${
        looking
          ? "Looking…"
          : absent ||
            `Saw ${counted(cards.length, "card")} and ${counted(
              tokens.reduce((sum, it) => sum + it.count, 0),
              "token",
            )}.`
      }</p>
    </div>
    ${
      taught &&
      html`<${Deck} taught=${taught} cards=${cards} teach=${teach} forget=${forget} />
      <${Tokens} taught=${taught} tokens=${tokens} teach=${teach} forget=${forget} />`
    }`;
}
