/** The addresses at which one feature links to another. */
const part = encodeURIComponent;

export const to = {
  agent: (name: string, tab?: string) => `/agents/${part(name)}${tab ? `/${tab}` : ""}`,
  session: (agent: string, id: string) => `/agents/${part(agent)}/improve/${id}`,
  dataset: (name: string, tab?: string) => `/datasets/${part(name)}${tab ? `/${tab}` : ""}`,
  evalRun: (id: string) => `/evals/${id}`,
  suite: (id: string) => `/suites/${id}`,
  run: (id: string) => `/activity/${id}`,
  knowledgeBase: (name: string) => `/knowledge/${part(name)}`,
  skill: (name: string) => `/skills/${part(name)}`,
  contextFile: (name: string) => `/context-files/${part(name)}`,
};
