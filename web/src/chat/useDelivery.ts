import { refresh } from "@/api/cache";
import { sendMessage } from "@/api/conversations";
import { FILES, saveFile } from "@/api/files";
import { useIdempotencyKey } from "@/api/idempotency";
import { t } from "@/i18n";

import type { Enclosures } from "./composer/useEnclosures";

export interface Outgoing extends Enclosures {
  content: string;
}

/** Puts a message's files in the conversation's folder, then sends it. Trying again is safe. */
export function useDelivery() {
  const idempotency = useIdempotencyKey();
  return async (id: string, { content, images, files }: Outgoing) => {
    for (const { path, file } of files) await saveFile({ holder: "conversations", id }, path, file);
    // The model learns of the files from the message, as a colleague would.
    const names = files.map(({ path }) => path).join(", ");
    const note = names && t("Attached files: {{names}}", { names });
    const message = { content: [content, note].filter(Boolean).join("\n\n"), images };
    await sendMessage(id, message, idempotency.keyFor(message));
    idempotency.settle();
    if (files.length) void refresh(FILES);
  };
}
