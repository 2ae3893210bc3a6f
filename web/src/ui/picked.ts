import type { FileWithPath } from "file-selector";

/** A file that the user chose or dropped. */
export interface Picked {
  /** With its folders, as it will be named. */
  path: string;
  file: File;
}

/** Files that nobody means to add when they drop a folder. */
const CLUTTER =
  /(^|\/)(\.[^/]+|__MACOSX|__pycache__|node_modules|Thumbs\.db|desktop\.ini|~\$[^/]*)(\/|$)/i;

export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

export function pickedFrom(file: FileWithPath): Picked {
  const path = file.webkitRelativePath || (file.relativePath ?? file.name).replace(/^\.?\//, "");
  return { file, path };
}

/** A hidden file that was picked by itself is meant. */
export function withoutClutter(picked: Picked[]): Picked[] {
  return picked.filter(({ path }) => !(path.includes("/") && isClutter(path)));
}
