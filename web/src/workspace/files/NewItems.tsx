import { Menu } from "@mantine/core";
import { FilePlus, FolderPlus, NotebookPen } from "lucide-react";

import { ABSENT, makeFolder, saveFile } from "@/api/files";
import { t } from "@/i18n";
import { openDialog } from "@/ui/dialogs";

import { useHere } from "../place";
import { PathForm } from "./PathForm";
import { extensionOf, within } from "./paths";

const EMPTY_NOTEBOOK = JSON.stringify({
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } },
  cells: [
    {
      id: "first",
      cell_type: "code",
      metadata: {},
      source: "",
      outputs: [],
      execution_count: null,
    },
  ],
});

/** Menu items that make something in a folder. */
export function NewItems({ into, onOpen }: { into: string; onOpen: (id: string) => void }) {
  const { folder, conversationId } = useHere();
  async function makeFile(path: string) {
    const content = new Blob([extensionOf(path) === "ipynb" ? EMPTY_NOTEBOOK : ""]);
    onOpen((await saveFile(folder, path, content, ABSENT)).id);
  }
  const items = [
    { icon: FilePlus, label: t("New file"), name: "notes.md", make: makeFile },
    {
      icon: FolderPlus,
      label: t("New folder"),
      name: "",
      make: (path: string) => makeFolder(folder, path),
    },
  ];
  if (conversationId)
    items.push({
      icon: NotebookPen,
      label: t("New notebook"),
      name: "analysis.ipynb",
      make: makeFile,
    });

  return items.map(({ icon: Icon, label, name, make }) => (
    <Menu.Item
      key={label}
      leftSection={<Icon />}
      onClick={() =>
        openDialog(
          label,
          <PathForm initial={within(into, name)} action={t("Create")} save={make} />,
        )
      }
    >
      {label}
    </Menu.Item>
  ));
}
