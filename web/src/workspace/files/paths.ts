/** Begins the path of a project's file, where a conversation's tools name it. */
export const IN_PROJECT = "@project/";

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...foldersAbove(parent), parent] : [];
}

export function within(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
