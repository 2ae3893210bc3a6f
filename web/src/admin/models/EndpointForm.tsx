import {
  Button,
  Checkbox,
  Chip,
  Group,
  PasswordInput,
  Select,
  SimpleGrid,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { t } from "@/i18n";
import { closeDialog } from "@/ui/dialogs";
import { Failure } from "@/ui/Failure";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";

import { EndpointLimits } from "./EndpointLimits";
import { BLANK, requestOf, valuesOf } from "./endpointValues";
import { ProbeResult } from "./ProbeResult";
import { API_NAMES, choicesOf, kindNames, PROVIDERS } from "./providers";
import {
  AFFECTED,
  assignRole,
  saveEndpoint,
  testEndpoint,
  type Endpoint,
  type ModelSettings,
} from "./settings";

export function EndpointForm({
  settings,
  endpoint,
}: {
  settings: ModelSettings;
  endpoint?: Endpoint;
}) {
  const testing = useMutation({
    mutationFn: () => testEndpoint(name, requestOf(form.values)),
    meta: { showsError: true },
  });
  const form = useForm({
    initialValues: endpoint ? valuesOf(endpoint) : BLANK,
    onValuesChange: (): void => testing.reset(),
  });
  const [answers, setAnswers] = useState(true);
  const { kind, url, model } = form.values;
  const name: string = form.values.name.trim();
  const offersChat = !endpoint && kind === "chat";
  const taken = !endpoint && settings.endpoints.some((other) => other.name === name);
  const incomplete = !name || !url.trim() || !model.trim() || taken;

  const saving = useMutation({
    async mutationFn() {
      await saveEndpoint(name, requestOf(form.values));
      const fallbacks = settings.roles.find(({ role }) => role === "chat")?.assigned ?? [];
      if (offersChat && answers) await assignRole("chat", [name, ...fallbacks]);
    },
    onSuccess: closeDialog,
    meta: { refreshes: AFFECTED, showsError: true },
  });
  const test = (
    <Button
      variant="default"
      disabled={incomplete}
      loading={testing.isPending}
      onClick={() => testing.mutate()}
    >
      {t("Test this endpoint")}
    </Button>
  );

  return (
    <Form saving={saving} disabled={incomplete} onSubmit={saving.mutate} aside={test}>
      {!endpoint && (
        <Group gap={6} role="radiogroup" aria-label={t("Provider")}>
          {Object.entries(PROVIDERS).map(([provider, preset]) => (
            <Chip
              key={provider}
              type="radio"
              name="provider"
              checked={url === preset.url}
              onChange={() => form.setValues({ ...preset, name: provider.toLowerCase() })}
            >
              {provider}
            </Chip>
          ))}
        </Group>
      )}
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <TextInput
          label={t("Name")}
          disabled={!!endpoint}
          {...form.getInputProps("name")}
          error={taken && t("This name is taken.")}
        />
        <Select
          label={t("Used for")}
          data={choicesOf(kindNames())}
          {...form.getInputProps("kind")}
        />
        <Select label="API" data={choicesOf(API_NAMES)} {...form.getInputProps("api")} />
      </SimpleGrid>
      <TextInput label={t("Address")} placeholder="https://…/v1" {...form.getInputProps("url")} />
      <TextInput
        label={t("Model")}
        description={t("Its id, exactly as the provider spells it.")}
        {...form.getInputProps("model")}
      />
      <PasswordInput
        label={t("API key")}
        autoComplete="new-password"
        placeholder={
          endpoint?.has_key
            ? t("Leave empty to keep the stored one")
            : t("If the provider needs one")
        }
        {...form.getInputProps("key")}
      />
      {kind === "chat" && (
        <Fold label={t("Limits and abilities")}>
          <EndpointLimits form={form} />
        </Fold>
      )}
      {offersChat && (
        <Checkbox
          label={t("Answer chats with this model")}
          checked={answers}
          onChange={() => setAnswers(!answers)}
        />
      )}
      <ProbeResult probe={testing.data} />
      <Failure error={testing.error} />
    </Form>
  );
}
