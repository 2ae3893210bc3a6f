import { queryOptions } from "@tanstack/react-query";

import { api, body } from "@/api/client";
import { everything } from "@/api/paging";
import type { Schemas } from "@/api/types";

import { withFile } from "../api";

export type Skill = Schemas["SkillView"];
export type SkillDetail = Schemas["SkillDetail"];

export const SKILLS = ["skills"];

const at = (skill_id: string) => ({ path: { skill_id } });
const fileAt = (skill_id: string, path: string) => ({ path: { skill_id, path } });

export const skillsQuery = queryOptions({
  queryKey: [...SKILLS, "list"],
  queryFn: () =>
    everything((cursor) => body(api.GET("/api/skills", { params: { query: { cursor } } }))),
});

export function skillQuery(id: string) {
  return queryOptions({
    queryKey: [...SKILLS, "one", id],
    queryFn: () => body(api.GET("/api/skills/{skill_id}", { params: at(id) })),
  });
}

export function writeSkill(skill: Schemas["NewSkill"]) {
  return body(api.POST("/api/skills/written", { body: skill }));
}

export function rewordSkill(id: string, text: Schemas["SkillText"]) {
  return api.PUT("/api/skills/{skill_id}", { params: at(id), body: text });
}

export function copySkill(id: string, name: string) {
  return body(api.POST("/api/skills/{skill_id}/copies", { params: at(id), body: { name } }));
}

export function switchSkill(id: string, on: boolean) {
  return api.PUT("/api/skills/{skill_id}/switch", { params: at(id), body: { on } });
}

export function shareSkill(id: string, sharing: Schemas["SharingChange"]) {
  return api.PATCH("/api/skills/{skill_id}", { params: at(id), body: sharing });
}

export function deleteSkill(id: string) {
  return api.DELETE("/api/skills/{skill_id}", { params: at(id) });
}

export function importSkills(file: File, replace: boolean) {
  return body(api.POST("/api/skills", { params: { query: { replace } }, ...withFile(file) }));
}

export function exportSkill(id: string) {
  return body(api.GET("/api/skills/{skill_id}/export", { params: at(id), parseAs: "blob" }));
}

export function readSkillFile(id: string, path: string) {
  const params = fileAt(id, path);
  return body(api.GET("/api/skills/{skill_id}/files/{path}", { params, parseAs: "blob" }));
}

export function addSkillFile(id: string, path: string, file: File) {
  const params = fileAt(id, path);
  return api.PUT("/api/skills/{skill_id}/files/{path}", { params, ...withFile(file) });
}

export function removeSkillFile(id: string, path: string) {
  return api.DELETE("/api/skills/{skill_id}/files/{path}", { params: fileAt(id, path) });
}
