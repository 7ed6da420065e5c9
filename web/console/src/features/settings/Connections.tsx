import { Endpoints } from "./Endpoints";
import { McpServers } from "./McpServers";

export default function Connections() {
  return (
    <>
      <McpServers />
      <Endpoints />
    </>
  );
}
