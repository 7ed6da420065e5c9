"""What a suggestion changes in a spec: what may be proposed, and how it goes in and out again."""
