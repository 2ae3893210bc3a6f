import { Button, Drawer, Group, Stack, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ExternalLink, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";

import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Loaded } from "@/ui/Loaded";

import { CATALOGS, deleteItem, itemQuery, type Catalog, type Item } from "./api";
import { ItemFiles } from "./ItemFiles";
import { ItemForm } from "./ItemForm";
import { Misses } from "./Misses";

interface Props {
  catalogId: string;
  item: { id: string; title: string; misses?: readonly string[] };
  /** Given where the item may be changed. */
  editable?: Catalog;
  onClose: () => void;
}

/** The item as it is stored now, which may be later than the card that opened it. */
export function ItemDrawer({
  catalogId,
  item: { id, title, misses = [] },
  editable,
  onClose,
}: Props) {
  const query = useQuery(itemQuery(catalogId, id));
  const [editing, setEditing] = useState(false);
  const details = (item: Item) => (
    <Stack>
      <Misses misses={misses} />
      <ItemFiles catalogId={catalogId} item={item} editable={!!editable} />
      <Facts item={item} />
      <Group gap="xs">
        {item.link && (
          <Button
            component="a"
            href={item.link}
            target="_blank"
            rel="noreferrer"
            rightSection={<ExternalLink />}
          >
            {t("Open its page")}
          </Button>
        )}
        {editable && (
          <>
            <Button variant="default" leftSection={<Pencil />} onClick={() => setEditing(true)}>
              {t("Edit")}
            </Button>
            <Deletion catalogId={catalogId} item={item} onDeleted={onClose} />
          </>
        )}
      </Group>
    </Stack>
  );
  return (
    <Drawer
      opened
      position="right"
      size="lg"
      zIndex={150}
      title={
        <Text span fw={600}>
          {query.data?.title ?? title}
        </Text>
      }
      closeButtonProps={{ "aria-label": t("Close") }}
      onClose={onClose}
    >
      <Loaded query={query}>
        {(item) =>
          editable && editing ? (
            <ItemForm catalog={editable} item={item} onDone={() => setEditing(false)} />
          ) : (
            details(item)
          )
        }
      </Loaded>
    </Drawer>
  );
}

function Facts({ item }: { item: Item }) {
  const facts = Object.entries(item.shown).filter(([, text]) => text !== item.link);
  return (
    <Table layout="fixed" style={{ overflowWrap: "anywhere" }}>
      <Table.Tbody>
        {facts.map(([name, text]) => (
          <Table.Tr key={name}>
            <Table.Th scope="row" w="35%" fw={400} c="dimmed" style={{ whiteSpace: "normal" }}>
              {name}
            </Table.Th>
            <Table.Td>{text}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Deletion(props: { catalogId: string; item: Item; onDeleted: () => void }) {
  const { catalogId, item, onDeleted } = props;
  const { mutate, isPending } = useMutation({
    mutationFn: () => deleteItem(catalogId, item.id).then(onDeleted),
    meta: { refreshes: [CATALOGS] },
  });
  const question = {
    title: t("Delete “{{name}}”?", { name: item.title }),
    consequence: t("The item is removed, with its pictures and datasheets."),
    action: t("Delete"),
    onConfirm: mutate,
  };
  return (
    <Button
      color="red"
      variant="subtle"
      leftSection={<Trash2 />}
      loading={isPending}
      onClick={() => askFirst(question)}
    >
      {t("Delete")}
    </Button>
  );
}
