// Short names for the server's types. `.ci/check-pages` generates build/api.d.ts from its OpenAPI schema.
import type { components, paths } from "../../build/api";
import type { ComponentChildren, FunctionComponent } from "preact";

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : undefined;

declare global {
  type Api = components["schemas"];
  type PostPath = { [P in keyof paths]: paths[P] extends { post: object } ? P : never }[keyof paths];
  type GetPath = { [P in keyof paths]: paths[P] extends { get: object } ? P : never }[keyof paths];
  type Sent<P extends PostPath> = Json<paths[P]["post"]["requestBody"]>;
  type Got<P extends GetPath> = Json<paths[P]["get"]["responses"][200]>;

  type Shown = Api["Screen"];
  type Playing = Api["Playing"];
  /** A game whose board is known: `Board` is one of the schemas in `Api`. */
  type Game<Board> = Omit<Playing, "view"> & { view: Omit<Playing["view"], "board"> & { board: Board } };
  type Area = Api["AreaView"];
  type Piece = Api["Piece"];
  type Offer = Api["Offer"];
  /** A `folded` choice is a drop-down list, however few its options. */
  type Field = Api["Field"] & { folded?: boolean };
  type Values = Record<string, unknown>;
  type Children = ComponentChildren;
  /** A dialog. It closes when its game leaves the table, unless it `holdsTyping`. */
  type Opened = (() => Children) & { holdsTyping?: boolean };
  /** What is wrong with a form, and the path to the field that it is about. */
  type Fault = Pick<Api["Reply"], "problem" | "field">;

  /** What a game's page module exports by default. The shell stands in for any part left out. */
  interface GamePage<Board = any> {
    /** Who is playing, and in what role. */
    Roster?: FunctionComponent<{ game: Game<Board> }>;
    /** What lies on the table. */
    Tray?: FunctionComponent<{ game: Game<Board> }>;
    /** The panel beside the tray. */
    Aside?: FunctionComponent<{ game: Game<Board> }>;
    /** Shown on a seat's own screen only. */
    Own?: FunctionComponent<{ game: Game<Board>; seat: number }>;
    /** A card that is not from a standard pack: what to draw on it and call it. */
    face?(face: string): { big: string; small: string; name: string } | null;
    /** A few words for those who sit at the other edges of a tablet. */
    glance?(game: Game<Board>): string;
    /** Groups of offers that the module places itself. */
    places?: string[];
    /** Any other offer that it places itself, even one meant for the menu. */
    placed?(offer: Offer): boolean;
    /** An offer's form: fields in place of its own, and a running note on what is filled in. */
    form?(offer: Offer): { fields?: readonly Field[]; note?(values: Values): Children } | undefined;
    /** A further sheet to print after the tray guide. */
    Crib?: FunctionComponent<{ game: Game<Board> }>;
    /** Titles for groups of offers. */
    groups?: Record<string, string>;
    /** What a seat's light is called, where this game has its own word. */
    roles?: Record<string, string>;
    /** The labels to print for the tray, besides the players' names, and how its columns lie. */
    guide?: { labels: { label: string; note: string }[]; columns: string };
  }
}
