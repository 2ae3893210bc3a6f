import { ActionIcon, Menu } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download, Ellipsis, Pencil, Trash2, Users } from "lucide-react";
import { lazy } from "react";
import { useLocation } from "wouter";

import { conversationList, deleteConversation, exportConversation } from "@/api/conversations";
import type { Conversation } from "@/api/types";
import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { askFirst, openDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";

import { RenameConversation } from "./RenameConversation";

const ShareConversation = lazy(() => import("./ShareConversation"));

export function ConversationMenu({ conversation }: { conversation: Conversation }) {
  const [location, navigate] = useLocation();
  const name = conversation.title || t("Untitled");
  const owned = conversation.owner_id === useMe().id;
  const exporting = useMutation({
    async mutationFn(format: "markdown" | "json") {
      const exported = await exportConversation(conversation.id, format);
      download(exported, `${name}.${format === "json" ? "json" : "md"}`);
    },
  });
  const deleting = useMutation({
    mutationFn: async () => {
      await deleteConversation(conversation.id);
      if (location === `/c/${conversation.id}`) navigate("/");
    },
    meta: { refreshes: [conversationList.queryKey] },
  });
  const askToDelete = () =>
    askFirst({
      title: t("Delete “{{name}}”?", { name }),
      consequence: t(
        "Its messages and files are deleted for everyone in it. This can't be undone.",
      ),
      action: t("Delete"),
      onConfirm: deleting.mutate,
    });

  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={t("Options for {{name}}", { name })}>
          <Ellipsis />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {owned && (
          <>
            {" "}
            <Menu.Item
              leftSection={<Pencil />}
              onClick={() =>
                openDialog(t("Rename"), <RenameConversation conversation={conversation} />)
              }
            >
              {t("Rename")}
            </Menu.Item>
            <Menu.Item
              leftSection={<Users />}
              onClick={() =>
                openDialog(t("Share"), <ShareConversation conversation={conversation} />)
              }
            >
              {t("Share")}
            </Menu.Item>
          </>
        )}
        <Menu.Item leftSection={<Download />} onClick={() => exporting.mutate("markdown")}>
          {t("Export as Markdown")}
        </Menu.Item>
        <Menu.Item leftSection={<Download />} onClick={() => exporting.mutate("json")}>
          {t("Export as JSON")}
        </Menu.Item>
        {owned && (
          <Menu.Item leftSection={<Trash2 />} color="red" onClick={askToDelete}>
            {t("Delete")}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
