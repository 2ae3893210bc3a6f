import { Box, CloseButton, Group, Image as Picture } from "@mantine/core";

import type { Image } from "@/api/types";
import { t } from "@/i18n";

import { imageAddress } from "./images";

export function Thumbnails({
  images,
  onChange,
}: {
  images: Image[];
  onChange: (images: Image[]) => void;
}) {
  if (!images.length) return null;
  return (
    <Group gap="sm" px={6} pt={6}>
      {images.map((image, index) => (
        <Box key={index} pos="relative">
          <Picture
            src={imageAddress(image)}
            alt={t("Attached image")}
            w={56}
            h={56}
            radius="md"
            bd="var(--hairline)"
          />
          <CloseButton
            aria-label={t("Remove image")}
            size="sm"
            radius="xl"
            pos="absolute"
            top={-8}
            right={-8}
            bg="var(--surface-strong)"
            onClick={() => onChange(images.toSpliced(index, 1))}
          />
        </Box>
      ))}
    </Group>
  );
}
