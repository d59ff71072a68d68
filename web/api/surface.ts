// Reads the SDK's declarations as facts, one a line, and says which changes to those would break a game.

/** Types that only the SDK makes. Any other may be a game's own value, which would lack a new required member. */
const madeBySDK = new Set(
  `Change Character Correction CorrectionReason Difference Flight Frame Hit Level Marker MoveParams MovementRecord
  Notices OwnCharacter Piece Plan Platform PlatformPose Pose RoomListing Stats Surface`.split(/\s+/),
);

/** Splits text at each end of a statement or member that is not within brackets. */
function split(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|[{}()[\];]/g)) {
    if ("{([".includes(token)) depth++;
    if ("})]".includes(token)) depth--;
    if (depth > 0 || (token !== ";" && token !== "}")) continue;
    const part = text.slice(start, index + 1).trim();
    if (token === "}" && !/^(export )?(declare )?(class|interface) /.test(part)) continue;
    parts.push(part.replace(/;$/, ""));
    start = index + 1;
  }
  return parts;
}

function statements(file: string): string[] {
  return split(
    file
      .replace(/\/\*\*.*?\*\//gs, "")
      .replace(/\s+/g, " ")
      .replaceAll("( ", "("),
  );
}

/** Returns a line for a declaration, and one for each of its members. */
function factsOf(declaration: string): string[] {
  const [, head, body] = declaration.match(/^((?:class|interface) .*?) \{(.*)\}$/) ?? [];
  if (!head || body === undefined) return byWord(declaration);
  const members = split(body).filter((member) => member !== "#private");
  return [head, ...members.flatMap((member) => byWord(`${head.match(/^\w+ \w+/)}: ${member}`))];
}

/** Gives each of a choice of words a line of its own, since a choice may grow. */
function byWord(fact: string): string[] {
  const [, name, words] = fact.match(/^([\w :?]+?)(?: =|: readonly|:) \[?((?:"[^"]*"(?:, | \| )?)+)\]?$/) ?? [];
  return words?.match(/"[^"]*"/g)?.map((word) => `${name}: ${word}`) ?? [fact];
}

/** Returns the facts about what index.d.ts exports, and about all that those mention. */
export function surface(texts: ReadonlyMap<string, string>): string[] {
  const read = (file: string) => texts.get(file) ?? "";
  const declarations = new Map<string, string[]>();
  const files = new Set(["index"]);
  for (const file of files) {
    for (const statement of statements(read(`${file}.d.ts`))) {
      const from = statement.match(/ from "\.\/(.*)\.js"$/)?.[1];
      if (from) files.add(from);
      const [, declaration, name] =
        statement.match(/^(?:export )?(?:declare )?((?:class|interface|type|const|function) (\w+).*)/) ?? [];
      if (declaration && name) declarations.set(name, [...(declarations.get(name) ?? []), declaration]);
    }
  }

  const facts: string[] = [];
  const reached = new Set<string>();
  for (const statement of statements(read("index.d.ts"))) {
    const [, allTypes, list] = statement.match(/^export (type )?\{(.*)\} from /) ?? [];
    if (!list) throw new Error(`the index must export by name, and has: ${statement}`);
    for (const [, oneType, name = ""] of list.matchAll(/(type )?(\w+)/g)) {
      if (!declarations.has(name)) throw new Error(`found no declaration of ${name}`);
      facts.push(`export ${allTypes ?? oneType ?? ""}${name}`);
      reached.add(name);
    }
  }
  for (const name of reached) {
    for (const declaration of declarations.get(name) ?? []) {
      facts.push(...factsOf(declaration));
      for (const [, type, value] of declaration.matchAll(/\b([A-Z]\w*)|typeof (\w+)/g))
        reached.add(type ?? value ?? "");
    }
  }
  return facts.sort();
}

/** Returns what is wrong, if a game that was written for the recorded facts might not compile with the current. */
export function breakages(recorded: readonly string[], current: readonly string[]): string[] {
  const interfaces = new Set(recorded.map((fact) => fact.match(/^interface (\w+)/)?.[1]));
  const memberOf = (fact: string) => fact.match(/^interface \w+: (readonly )?\w+/)?.[0];
  const members = new Set(recorded.map(memberOf));
  const isDemand = (fact: string) => {
    const name = fact.match(/^interface (\w+): (?!(readonly )?\w+\?)/)?.[1];
    return name !== undefined && interfaces.has(name) && !madeBySDK.has(name) && !members.has(memberOf(fact));
  };
  return [
    ...recorded.filter((fact) => !current.includes(fact)).map((fact) => `removed or changed: ${fact}`),
    ...current.filter(isDemand).map((fact) => `newly required: ${fact}`),
  ];
}
