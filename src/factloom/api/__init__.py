"""The public objects. They join the layers below, and import each only when it is first used."""
