import { Checkbox, NumberInput, Select, SimpleGrid } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";

import { t } from "@/i18n";

import { WHOLE } from "../fields";
import type { EndpointValues } from "./endpointValues";
import { choicesOf } from "./providers";

export function EndpointLimits({ form }: { form: UseFormReturnType<EndpointValues> }) {
  const efforts = { low: t("Low"), medium: t("Medium"), high: t("High") };
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} py="xs">
      <NumberInput
        label={t("Context window, in tokens")}
        required
        {...WHOLE}
        {...form.getInputProps("window")}
      />
      <NumberInput
        label={t("Longest answer, in tokens")}
        placeholder={t("Default")}
        {...WHOLE}
        {...form.getInputProps("max_output")}
      />
      <NumberInput
        label={t("Seconds to wait for the first word")}
        required
        {...WHOLE}
        {...form.getInputProps("first_token_seconds")}
      />
      <NumberInput
        label={t("Seconds to wait in a pause")}
        required
        {...WHOLE}
        {...form.getInputProps("stall_seconds")}
      />
      <Checkbox label={t("Reads images")} {...form.getInputProps("images", { type: "checkbox" })} />
      <Checkbox
        label={t("Small: give it short prompts")}
        {...form.getInputProps("small", { type: "checkbox" })}
      />
      <Select
        label={t("Reasoning effort")}
        placeholder={t("Default")}
        allowDeselect
        data={choicesOf(efforts)}
        {...form.getInputProps("reasoning")}
      />
    </SimpleGrid>
  );
}
