import { Loader, Text } from "@mantine/core";
import {
  ArrowDown,
  ArrowUp,
  BetweenHorizontalStart,
  Check,
  Pencil,
  Play,
  Trash2,
} from "lucide-react";
import { useState, type KeyboardEvent } from "react";

import { t } from "@/i18n";
import { Markdown } from "@/markdown/Markdown";
import CodeEditor from "@/ui/CodeEditor";
import { Conflict } from "@/ui/Conflict";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";

import { Outputs } from "../output/Outputs";
import { useHere } from "../place";
import type { Cell } from "../sandbox";
import classes from "./NotebookCell.module.css";
import { isOvertaken } from "./typing";
import type { NotebookState } from "./useNotebook";

interface Props {
  cells: Cell[];
  index: number;
  notebook: NotebookState;
  /** Whether the user can run it. */
  runs: boolean;
  /** Whether the user has just added it. */
  fresh: boolean;
  onAdd: (type: Cell["type"], before?: string) => void;
}

export function NotebookCell(props: Props) {
  const { cells, index, notebook, runs, fresh } = props;
  const { id, type, source: stored, outputs, execution_count } = cells[index]!;
  const { writable } = useHere();
  const [writing, setWriting] = useState(fresh);
  const typing = notebook.typings[id];
  const source = typing?.source ?? stored;
  const overtaken = typing && isOvertaken(typing, stored) && !notebook.editing.isPending;
  const rendered = type === "markdown" && !writing && !overtaken;
  const name = t("Cell {{n}}", { n: index + 1 });

  function finish() {
    setWriting(false);
    if (type === "code" && runs && !overtaken) notebook.running.mutate([id]);
  }
  function press(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    finish();
  }

  return (
    <div className={classes.cell} role="group" aria-label={name}>
      <div className={classes.margin}>
        {notebook.runningCell === id ? (
          <Loader size={16} m={6} role="status" aria-label={t("Running")} />
        ) : (
          runs &&
          type === "code" && (
            <IconButton
              icon={Play}
              label={t("Run")}
              hint="Shift+Enter"
              disabled={overtaken}
              onClick={finish}
            />
          )
        )}
        {writable && type === "markdown" && (
          <IconButton
            icon={rendered ? Pencil : Check}
            label={rendered ? t("Edit") : t("Done")}
            onClick={() => setWriting(rendered)}
          />
        )}
        {execution_count !== null && (
          <Text fz={11} c="dimmed" ff="monospace">
            [{execution_count}]
          </Text>
        )}
      </div>
      <div className={classes.content}>
        {overtaken && (
          <Conflict
            title={t("This cell was changed while you were editing")}
            theirs={stored}
            onKeepMine={() => {
              notebook.type(id, { type, source, was: stored });
              notebook.editing.mutate([]);
            }}
            onTakeTheirs={() => {
              notebook.type(id, undefined);
              notebook.editing.reset();
            }}
          />
        )}
        {rendered ? (
          <Markdown text={source} maths />
        ) : (
          <div
            className={classes.source}
            onKeyDownCapture={press}
            onBlur={() => typing && notebook.editing.mutate([])}
          >
            <CodeEditor
              compact
              autoFocus={writing}
              label={name}
              path={{ code: "cell.py", markdown: "cell.md", raw: "cell" }[type]}
              value={source}
              onChange={
                writable
                  ? (text) => notebook.type(id, { type, source: text, was: typing?.was ?? stored })
                  : undefined
              }
            />
          </div>
        )}
        {outputs.length > 0 && (
          <div className={classes.outputs} tabIndex={0}>
            <Outputs outputs={outputs} />
          </div>
        )}
      </div>
      {writable && <Arranging {...props} />}
    </div>
  );
}

function Arranging({ cells, index, notebook: { editing }, onAdd }: Props) {
  const { id, source } = cells[index]!;
  const moveBefore = (place: number) =>
    editing.mutate([{ op: "move", id, before: cells[place]?.id }]);
  const remove = () => editing.mutate([{ op: "delete", id }]);
  const askToRemove = () =>
    askFirst({
      title: t("Delete this cell?"),
      consequence: t("The notebook's earlier versions still have it."),
      action: t("Delete"),
      onConfirm: remove,
    });
  return (
    <div className={classes.arranging}>
      <IconButton
        size="sm"
        icon={BetweenHorizontalStart}
        label={t("Add a cell above")}
        onClick={() => onAdd("code", id)}
      />
      {index > 0 && (
        <IconButton
          size="sm"
          icon={ArrowUp}
          label={t("Move up")}
          onClick={() => moveBefore(index - 1)}
        />
      )}
      {index < cells.length - 1 && (
        <IconButton
          size="sm"
          icon={ArrowDown}
          label={t("Move down")}
          onClick={() => moveBefore(index + 2)}
        />
      )}
      <IconButton
        size="sm"
        icon={Trash2}
        label={t("Delete")}
        onClick={source ? askToRemove : remove}
      />
    </div>
  );
}
