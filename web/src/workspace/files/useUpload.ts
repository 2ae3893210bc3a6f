import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { ABSENT, FILES, saveFile, type Folder } from "@/api/files";
import { hasStatus } from "@/api/problem";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { withoutClutter, type Picked } from "@/ui/picked";

import { within } from "./paths";

const AT_ONCE = 4;

/** Uploads files. One that fails stops no other, and none replaces a file without asking. */
export function useUpload(folder: Folder) {
  const [left, setLeft] = useState(0);

  async function send(files: Picked[], expect: string | undefined) {
    const waiting = [...files];
    const taken: Picked[] = [];
    const failures: string[] = [];
    async function work() {
      for (let picked = waiting.shift(); picked; picked = waiting.shift()) {
        try {
          await saveFile(folder, picked.path, picked.file, expect);
        } catch (error) {
          if (expect && hasStatus(error, 409)) taken.push(picked);
          else failures.push(`${picked.path}: ${(error as Error).message}`);
        }
        setLeft((count) => count - 1);
      }
    }
    setLeft((count) => count + files.length);
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return { taken, failures };
  }

  const uploading = useMutation({
    mutationFn: ({ files, expect }: { files: Picked[]; expect?: string }) => send(files, expect),
    onSuccess({ taken, failures }): void {
      if (failures.length) report(failures);
      if (taken.length) askToReplace(taken, () => uploading.mutate({ files: taken }));
    },
    meta: { refreshes: [FILES] },
  });
  return {
    /** How many files have yet to arrive. */
    left,
    upload: (picked: Picked[], into = "") => {
      const files = withoutClutter(picked).map(({ file, path }) => ({
        file,
        path: within(into, path),
      }));
      const count = picked.length - files.length;
      if (count)
        notifications.show({
          message: t("{{count}} hidden or system files were passed over.", { count }),
        });
      uploading.mutate({ files, expect: ABSENT });
    },
  };
}

function report(failures: string[]) {
  notifications.show({
    color: "red",
    autoClose: false,
    title: t("{{count}} files were not uploaded", { count: failures.length }),
    message: failures.slice(0, 5).join(" "),
  });
}

function askToReplace(taken: Picked[], onConfirm: () => void) {
  const names = taken
    .slice(0, 5)
    .map(({ path }) => path)
    .join(", ");
  askFirst({
    title: t("Replace {{count}} files?", { count: taken.length }),
    consequence: t("Already here: {{names}}. What is replaced is kept as an earlier version.", {
      names: taken.length > 5 ? `${names}…` : names,
    }),
    action: t("Replace"),
    onConfirm,
  });
}
