import { Box, Image } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { readFile, type StoredFile } from "@/api/files";
import { t } from "@/i18n";
import { dataAddress } from "@/ui/dataAddress";
import { Loaded } from "@/ui/Loaded";

import { extensionOf } from "../files/paths";
import { useHere } from "../place";
import { NoPreview } from "./NoPreview";

export function Picture({ file }: { file: StoredFile }) {
  const { folder } = useHere();
  const { id, path, version, tag } = file;
  const [broken, setBroken] = useState<string>();
  const extension = extensionOf(path);
  const type = `image/${extension === "svg" ? "svg+xml" : extension}`;
  const address = useQuery({
    queryKey: ["picture", id, version, type],
    queryFn: async () => dataAddress(new Blob([await readFile(folder, path, version)], { type })),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (broken === tag) return <NoPreview file={file} reason={t("This picture can't be read.")} />;
  return (
    <Box p="md">
      <Loaded query={address}>
        {(src) => (
          <Image
            src={src}
            alt={path}
            w="auto"
            maw="100%"
            mx="auto"
            bg="white"
            onError={() => setBroken(tag)}
          />
        )}
      </Loaded>
    </Box>
  );
}
