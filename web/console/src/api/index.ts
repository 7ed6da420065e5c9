export { graphql } from "@/gql";
export { unlessProgress } from "./changes";
export { type Document, type Problem, query } from "./client";
export { type Action, type ActionState, useAction } from "./useAction";
export { type Live, useLive } from "./useLive";
export { useStream } from "./useStream";
export { useViewer } from "./viewer";
