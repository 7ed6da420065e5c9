"""Prints the schema. `make schema` writes it to `schema/schema.graphql`."""

from web.graphql_schema import schema

if __name__ == "__main__":
    print(schema)
