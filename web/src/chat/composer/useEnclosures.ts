import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { MOST_BYTES } from "@/api/files";
import type { Image } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import { withoutClutter, type Picked } from "@/ui/picked";

import { MOST_IMAGES, readImage } from "./images";

export interface Enclosures {
  /** Shown to the model with the message. */
  images: Image[];
  /** Put in the conversation's folder. */
  files: Picked[];
}

export const NONE: Enclosures = { images: [], files: [] };
const MOST_FILES = 50;
const SEEN_BY_MODELS = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

/** What goes with the message that is being written. */
export function useEnclosures() {
  const [enclosures, setEnclosures] = useState(NONE);
  const adding = useMutation({
    mutationFn: (picked: Picked[]) => sorted(withoutClutter(picked), enclosures),
    onSuccess: (added) =>
      setEnclosures(({ images, files }) => ({
        images: [...images, ...added.images],
        files: [...new Map([...files, ...added.files].map((each) => [each.path, each])).values()],
      })),
  });
  return { enclosures, setEnclosures, adding };
}

async function sorted(picked: Picked[], earlier: Enclosures): Promise<Enclosures> {
  // A picture inside a folder belongs with the folder's other files.
  const pictures = picked.filter(
    ({ file, path }) => SEEN_BY_MODELS.test(file.type) && !path.includes("/"),
  );
  const files = picked.filter((each) => !pictures.includes(each));
  const large = files.find(({ file }) => file.size > MOST_BYTES);
  if (large)
    throw new Error(
      t("{{name}} is over {{size}}.", { name: large.path, size: formatBytes(MOST_BYTES) }),
    );
  if (earlier.images.length + pictures.length > MOST_IMAGES)
    throw new Error(t("A message takes up to {{count}} images.", { count: MOST_IMAGES }));
  if (earlier.files.length + files.length > MOST_FILES)
    throw new Error(
      t("A message takes up to {{count}} files. Add more in the side panel, or to a collection.", {
        count: MOST_FILES,
      }),
    );
  return { files, images: await Promise.all(pictures.map(({ file }) => readImage(file))) };
}
