const root = document.getElementById("graphiql");
const url = location.origin + location.pathname;

const fetcher = GraphiQL.createFetcher({
  url,
  headers: { "X-CSRF-Token": root.dataset.csrfToken },
  wsClient: graphqlWs.createClient({ url: url.replace(/^http/, "ws") }),
  enableIncrementalDelivery: false,
});

const defaultQuery = `{
  agents {
    nodes {
      id
      name
    }
  }
}
`;

ReactDOM.createRoot(root).render(React.createElement(GraphiQL, { fetcher, defaultQuery }));
