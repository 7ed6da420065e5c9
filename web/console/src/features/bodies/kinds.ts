import { FileText, Puzzle } from "lucide-react";
import { useMatch } from "react-router";
import { to } from "@/lib/addresses";

const SKILL = {
  isSkill: true,
  noun: "skill",
  title: "Skills",
  list: "/skills",
  address: to.skill,
  icon: Puzzle,
  about: "Instructions that an agent loads when their description fits.",
  use: "Use one for a procedure that few questions need.",
  description: "When the agent should load it",
};

const CONTEXT_FILE = {
  isSkill: false,
  noun: "context file",
  title: "Context files",
  list: "/context-files",
  address: to.contextFile,
  icon: FileText,
  about: "Text that is always in the prompt of the agents that use it.",
  use: "Use one for facts and tone that several agents share.",
  description: "What it is for",
};

/** Skills and context files share their pages. The address says which is meant. */
export const useKind = () => (useMatch("/skills/*") ? SKILL : CONTEXT_FILE);
