import { Anchor, Button, FileButton, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { FileText, Image, Paperclip, X } from "lucide-react";

import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import { attachFile, CATALOGS, datasheetLink, detachFile, type Item } from "./api";
import { Picture } from "./Picture";

interface Props {
  catalogId: string;
  item: Item;
  editable: boolean;
}

export function ItemFiles({ catalogId, item, editable }: Props) {
  const meta = { refreshes: [CATALOGS] };
  const attaching = useMutation({
    mutationFn: async (files: File[]) => {
      for (const file of files) await attachFile(catalogId, item.id, file);
    },
    meta,
  });
  const detaching = useMutation({
    mutationFn: (fileId: string) => detachFile(catalogId, item.id, fileId),
    meta,
  });
  const opening = useMutation({
    mutationFn: (fileId: string) => datasheetLink(catalogId, fileId),
    onSuccess: ({ url }) => url && location.assign(url),
  });
  const remove = ({ id, name }: Item["files"][number]) =>
    askFirst({
      title: t("Delete “{{name}}”?", { name }),
      consequence: t("The file is removed from this item."),
      action: t("Delete"),
      onConfirm: () => detaching.mutate(id),
    });
  const listed = item.files.filter(({ kind }) => editable || kind === "datasheet");
  if (!(editable || listed.length || item.images.length)) return null;
  return (
    <Stack gap="xs">
      <SimpleGrid cols={Math.min(item.images.length, 2) || 1} spacing="xs">
        {item.images.map((id) => (
          <Picture key={id} catalogId={catalogId} fileId={id} alt={item.title} height={200} />
        ))}
      </SimpleGrid>
      {listed.map((file) => (
        <Group key={file.id} gap="xs" wrap="nowrap">
          {file.kind === "image" ? <Image /> : <FileText />}
          {file.kind === "image" ? (
            <Text size="sm" truncate>
              {file.name}
            </Text>
          ) : (
            <Anchor component="button" size="sm" truncate onClick={() => opening.mutate(file.id)}>
              {file.name}
            </Anchor>
          )}
          {editable && (
            <IconButton icon={X} label={t("Remove {{name}}", file)} onClick={() => remove(file)} />
          )}
        </Group>
      ))}
      {editable && (
        <FileButton multiple accept="image/*,.pdf" onChange={attaching.mutate}>
          {(props) => (
            <Button
              variant="default"
              size="xs"
              w="fit-content"
              leftSection={<Paperclip />}
              loading={attaching.isPending}
              {...props}
            >
              {t("Attach a picture or datasheet")}
            </Button>
          )}
        </FileButton>
      )}
    </Stack>
  );
}
