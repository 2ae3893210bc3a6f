import { Checkbox, NumberInput, SegmentedControl, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";

import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { closeDialog } from "@/ui/dialogs";
import { Form } from "@/ui/Form";

import { Credentials } from "./Credentials";
import { addServer, changeServer, MCP, type Server } from "./servers";
import { changeOf, valuesOf } from "./serverValues";

const NAME = /^[a-z0-9]+([_-][a-z0-9]+)*$/;

export function ServerForm({ server }: { server?: Server }) {
  const isAdmin = useMe().role === "admin";
  const form = useForm({ initialValues: valuesOf(server) });
  const { name, shared, transport, credentials } = form.values;
  const saving = useMutation({
    mutationFn: () =>
      server
        ? changeServer(server.id, changeOf(form.values))
        : addServer({ name, shared, ...changeOf(form.values) }),
    onSuccess: closeDialog,
    meta: { refreshes: [MCP], showsError: true },
  });
  const misnamed = name !== "" && !NAME.test(name.replace(/[_-]$/, "x"));
  return (
    <Form
      saving={saving}
      onSubmit={saving.mutate}
      action={t("Save and test")}
      disabled={!NAME.test(name)}
    >
      {!server && (
        <TextInput
          label={t("Name")}
          description={t("Its tools will be named like {{name}}.", {
            name: `mcp__${name || "tracker"}__search`,
          })}
          maxLength={32}
          required
          data-autofocus
          {...form.getInputProps("name")}
          error={misnamed && t("Use small letters and digits, with - or _ between words.")}
        />
      )}
      {isAdmin && (
        <SegmentedControl
          aria-label={t("Transport")}
          data={[
            { value: "http", label: t("At an address") },
            { value: "stdio", label: t("A program (stdio)") },
          ]}
          {...form.getInputProps("transport")}
        />
      )}
      {transport === "http" ? (
        <TextInput
          label={t("Address")}
          type="url"
          placeholder="https://example.com/mcp"
          required
          {...form.getInputProps("url")}
        />
      ) : (
        <>
          <TextInput
            label={t("Program")}
            description={t(
              "It runs on Stepwell's own machine, with no sandbox. Name only one that you trust.",
            )}
            placeholder="npx"
            required
            {...form.getInputProps("command")}
          />
          <Textarea
            label={t("Arguments, one on each line")}
            spellCheck={false}
            autosize
            minRows={2}
            {...form.getInputProps("args")}
          />
        </>
      )}
      <Credentials
        transport={transport}
        stored={server?.credentials ?? []}
        value={credentials}
        onChange={(rows) => form.setFieldValue("credentials", rows)}
      />
      <NumberInput
        label={t("Time limit for a call, in seconds")}
        min={1}
        max={600}
        allowDecimal={false}
        {...form.getInputProps("timeout")}
      />
      {isAdmin && !server && (
        <Checkbox
          label={t("Offer it to everyone")}
          description={t("Their calls will use these credentials.")}
          {...form.getInputProps("shared", { type: "checkbox" })}
        />
      )}
    </Form>
  );
}
