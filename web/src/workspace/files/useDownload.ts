import { useMutation } from "@tanstack/react-query";

import { readFile, type Folder } from "@/api/files";
import { download } from "@/ui/download";

import { nameOf } from "./paths";

/** Saves the version that `mutate` is given. */
export function useDownload(folder: Folder, path: string) {
  return useMutation({
    mutationFn: (version: number) => readFile(folder, path, version),
    onSuccess: (content) => download(content, nameOf(path)),
  });
}
