import { Badge, Checkbox, Group, Popover, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedState } from "@mantine/hooks";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Pin as PinIcon, Search } from "lucide-react";

import { documentList, documentQuery } from "@/api/documents";
import type { Pin } from "@/api/types";
import { t } from "@/i18n";
import { Loaded } from "@/ui/Loaded";

import { Pill } from "./Pill";

interface Props {
  collections: string[];
  value: Pin[];
  disabled: boolean;
  onChange: (pins: Pin[]) => void;
}

export function PinPicker({ collections, value, disabled, onChange }: Props) {
  const [q, setQ] = useDebouncedState("", 250);
  return (
    <Popover position="top-start" width={330} trapFocus returnFocus onClose={() => setQ("")}>
      <Popover.Target>
        <Pill icon={PinIcon} on={value.length > 0}>
          {value.length ? t("{{count}} pinned", { count: value.length }) : t("Pin")}
        </Pill>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text size="xs" c="dimmed">
            {t(
              "The model reads a pinned document with every message, as it was when you pinned it.",
            )}
          </Text>
          {!disabled && (
            <TextInput
              aria-label={t("Find by name")}
              placeholder={t("Find by name")}
              size="xs"
              leftSection={<Search />}
              onChange={(event) => setQ(event.currentTarget.value)}
            />
          )}
          <Stack gap="xs" h={200} p={2} style={{ overflowY: "auto" }}>
            {value.map((pin, index) => (
              <Pinned
                key={pin.document_id}
                pin={pin}
                disabled={disabled}
                onRemove={() => onChange(value.toSpliced(index, 1))}
              />
            ))}
            {!disabled &&
              collections.map((id) => (
                <Candidates
                  key={id}
                  collection={id}
                  q={q}
                  pinned={value}
                  onPin={(pin) => onChange([...value, pin])}
                />
              ))}
          </Stack>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function Pinned({
  pin,
  disabled,
  onRemove,
}: {
  pin: Pin;
  disabled: boolean;
  onRemove: () => void;
}) {
  const { data: document, error } = useQuery(documentQuery(pin.document_id));
  return (
    <Group justify="space-between" wrap="nowrap" gap="xs">
      <Checkbox
        size="xs"
        checked
        disabled={disabled}
        label={document?.path ?? error?.message ?? "…"}
        onChange={onRemove}
      />
      {document && document.revision !== pin.revision && (
        <Badge color="yellow" size="xs" flex="none">
          {t("Older revision")}
        </Badge>
      )}
    </Group>
  );
}

function Candidates({
  collection,
  q,
  pinned,
  onPin,
}: {
  collection: string;
  q: string;
  pinned: Pin[];
  onPin: (pin: Pin) => void;
}) {
  const documents = useInfiniteQuery(documentList(collection, { q, limit: 30 }));
  const isPinned = (id: string) => pinned.some((pin) => pin.document_id === id);
  return (
    <Loaded query={documents}>
      {(found) =>
        found.map(({ id, path, revision }) =>
          revision && !isPinned(id) ? (
            <Checkbox
              key={id}
              size="xs"
              checked={false}
              label={path}
              onChange={() => onPin({ document_id: id, revision })}
            />
          ) : null,
        )
      }
    </Loaded>
  );
}
