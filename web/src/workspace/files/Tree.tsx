import { Button, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState, type DragEvent } from "react";

import { FILES, moveFile, type StoredFile } from "@/api/files";
import { t } from "@/i18n";
import type { Picked } from "@/ui/picked";
import { useFileDrop } from "@/ui/useFileDrop";

import { useHere } from "../place";
import { kindOf } from "../viewer/kinds";
import classes from "../Workspace.module.css";
import { EntryMenu } from "./EntryMenu";
import { foldersAbove, nameOf, parentOf, within } from "./paths";
import { rowsOf } from "./rows";

const DRAGGED = "application/x-stepwell-path";
const ROWS_AT_ONCE = 200;

interface Props {
  files: StoredFile[];
  open: StoredFile[];
  onOpen: (id: string, alongside?: boolean) => void;
  onUpload: (files: Picked[], into: string) => void;
}

export function Tree({ files, open, onOpen, onUpload }: Props) {
  const { folder } = useHere();
  const [expanded, setExpanded] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const isExpanded = (path: string) => expanded.get(path) ?? false;
  const expand = (path: string, to = true) => setExpanded(new Map(expanded).set(path, to));
  // The way to a file opens with it, unless the user has closed that folder.
  const unseen = open.flatMap(({ path }) => foldersAbove(path)).find((path) => !expanded.has(path));
  if (unseen) expand(unseen);
  const rows = rowsOf(files, isExpanded);

  const moving = useMutation({
    mutationFn: ([source, target]: [string, string]) => moveFile(folder, source, target),
    meta: { refreshes: [FILES] },
  });
  function dropped(event: DragEvent) {
    const source = event.dataTransfer.getData(DRAGGED);
    const into = (event.target as Element).closest("li")?.dataset.folder ?? "";
    if (!source || [source, parentOf(source)].includes(into)) return;
    expand(into);
    moving.mutate([source, within(into, nameOf(source))]);
  }

  return (
    <div
      className={classes.tree}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={dropped}
    >
      <ul aria-label={t("Files")}>
        {rows.slice(0, most).map((entry) => (
          <Row
            key={entry.path}
            entry={entry}
            shown={entry.kind === "file" ? open.includes(entry) : isExpanded(entry.path)}
            onShow={(shown) =>
              entry.kind === "file" ? onOpen(entry.id) : expand(entry.path, shown)
            }
            onOpen={onOpen}
            onUpload={onUpload}
          />
        ))}
      </ul>
      {rows.length > most && (
        <Button variant="subtle" size="xs" fullWidth onClick={() => setMost(most + ROWS_AT_ONCE)}>
          {t("Show more")}
        </Button>
      )}
    </div>
  );
}

interface RowProps extends Pick<Props, "onOpen" | "onUpload"> {
  entry: StoredFile;
  /** Whether the file is open, or the folder expanded. */
  shown: boolean;
  onShow: (shown: boolean) => void;
}

function Row({ entry, shown, onShow, onOpen, onUpload }: RowProps) {
  const { writable } = useHere();
  const { path, kind } = entry;
  const into = kind === "folder" ? path : parentOf(path);
  const drop = useFileDrop(writable ? (files) => onUpload(files, into) : undefined);
  const { icon: Icon } =
    kind === "file" ? kindOf(path) : { icon: shown ? ChevronDown : ChevronRight };
  return (
    <li className={classes.row} data-folder={into} {...drop}>
      <UnstyledButton
        title={path}
        pl={8 + 14 * (path.split("/").length - 1)}
        {...(kind === "file" ? { "aria-current": shown } : { "aria-expanded": shown })}
        draggable={writable}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, path)}
        onClick={() => onShow(!shown)}
      >
        <Icon />
        <span>{nameOf(path)}</span>
      </UnstyledButton>
      {(writable || kind === "file") && <EntryMenu entry={entry} onOpen={onOpen} />}
    </li>
  );
}
