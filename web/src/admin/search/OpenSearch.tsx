import {
  Badge,
  Button,
  Checkbox,
  PasswordInput,
  Select,
  SimpleGrid,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { askFirst } from "@/ui/dialogs";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

type Cluster = Schemas["Cluster"];

const clusterQuery = queryOptions({
  queryKey: ["opensearch"],
  queryFn: () => body(api.GET("/api/search/opensearch")),
});

export function OpenSearch() {
  const query = useQuery(clusterQuery);
  return (
    <Section
      title="OpenSearch"
      description={t(
        "For collections that outgrow the built-in index. An owner moves theirs in its settings.",
      )}
      action={query.data && <Badge>{t("Connected")}</Badge>}
    >
      <Loaded query={query}>
        {(cluster) => <ClusterForm key={cluster?.url} cluster={cluster} />}
      </Loaded>
    </Section>
  );
}

function valuesOf(cluster: Cluster | null) {
  return {
    url: cluster?.url ?? "",
    auth: cluster?.auth ?? "none",
    username: cluster?.username ?? "",
    password: "",
    region: cluster?.region ?? "",
    serverless: cluster?.serverless ?? false,
    ca_certificate: cluster?.ca_certificate ?? "",
  };
}

function requestOf({
  url,
  auth,
  username,
  password,
  region,
  serverless,
  ca_certificate,
}: ReturnType<typeof valuesOf>): Schemas["ClusterRequest"] {
  const credentials = {
    none: {},
    basic: { username, password: password || null },
    sigv4: { region, serverless },
  };
  return { url, auth, ca_certificate: ca_certificate.trim() || null, ...credentials[auth] };
}

function ClusterForm({ cluster }: { cluster: Cluster | null }) {
  const form = useForm({ initialValues: valuesOf(cluster) });
  const refreshes = [clusterQuery.queryKey];
  const saving = useMutation({
    mutationFn: () => api.PUT("/api/search/opensearch", { body: requestOf(form.values) }),
    meta: { refreshes, showsError: true, success: t("Saved") },
  });
  const removing = useMutation({
    mutationFn: () => api.DELETE("/api/search/opensearch"),
    meta: { refreshes },
  });
  const askToRemove = () =>
    askFirst({
      title: t("Disconnect OpenSearch?"),
      consequence: t("Collections that are on it can't be searched until they are moved."),
      action: t("Disconnect"),
      onConfirm: removing.mutate,
    });
  const { url, auth } = form.values;
  return (
    <Form
      saving={saving}
      action={t("Test and save")}
      disabled={!url.trim()}
      onSubmit={saving.mutate}
      aside={
        cluster && (
          <Button variant="default" onClick={askToRemove}>
            {t("Disconnect")}
          </Button>
        )
      }
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextInput
          label={t("Address")}
          placeholder="https://…:9200"
          {...form.getInputProps("url")}
        />
        <Select
          label={t("Authentication")}
          data={[
            { value: "none", label: t("None") },
            { value: "basic", label: t("Username and password") },
            { value: "sigv4", label: "AWS SigV4" },
          ]}
          {...form.getInputProps("auth")}
        />
        {auth === "basic" && (
          <TextInput label={t("Username")} autoComplete="off" {...form.getInputProps("username")} />
        )}
        {auth === "basic" && (
          <PasswordInput
            label={t("Password")}
            autoComplete="new-password"
            placeholder={
              cluster?.auth === "basic" ? t("Leave empty to keep the stored one") : undefined
            }
            {...form.getInputProps("password")}
          />
        )}
        {auth === "sigv4" && (
          <TextInput
            label={t("Region")}
            placeholder="us-east-1"
            {...form.getInputProps("region")}
          />
        )}
        {auth === "sigv4" && (
          <Checkbox
            label="OpenSearch Serverless"
            mt={{ sm: 32 }}
            {...form.getInputProps("serverless", { type: "checkbox" })}
          />
        )}
      </SimpleGrid>
      <Fold label={t("Private certificate authority")}>
        <Textarea
          label={t("Its certificate, in PEM")}
          rows={4}
          {...form.getInputProps("ca_certificate")}
        />
      </Fold>
    </Form>
  );
}
