import { graphql } from "@/gql";
import type { LinkedFragment as Linked } from "@/gql/graphql";
import { to } from "./addresses";

graphql(`
  fragment Linked on Node {
    __typename id
    ... on Resource { name }
    ... on Member { name }
    ... on ApiKey { name }
    ... on Suite { name }
    ... on Environment { name }
    ... on McpServer { name }
    ... on Endpoint { name }
    ... on Document { name }
    ... on ImprovementSession { agent { name } }
    ... on Suggestion { agent { name } }
    ... on SuiteRun { evalRun { id } }
  }
`);

/** The page of any object that selects `...Linked`, if it has one. */
export function addressOf(node: Linked | null): string | undefined {
  switch (node?.__typename) {
    case "Agent":
      return to.agent(node.name);
    case "Dataset":
      return to.dataset(node.name);
    case "KnowledgeBase":
      return to.knowledgeBase(node.name);
    case "Skill":
      return to.skill(node.name);
    case "ContextFile":
      return to.contextFile(node.name);
    case "ImprovementSession":
      return to.session(node.agent.name, node.id);
    case "Suggestion":
      return to.agent(node.agent.name);
    case "EvalRun":
      return to.evalRun(node.id);
    case "Suite":
      return to.suite(node.id);
    case "SuiteRun":
      return node.evalRun ? to.evalRun(node.evalRun.id) : undefined;
    case "Run":
      return to.run(node.id);
    case "Approval":
      return "/approvals";
  }
}

export function nameOf(node: Linked | null) {
  if (node && "name" in node) return node.name;
  return node && "agent" in node ? node.agent.name : undefined;
}
