"""Runs real agents against a scripted model, with no network.

    test → agents/NAME → the real agent ⇄ model/
                              ├→ callgate hook → server
                              └→ mcp_server

A test hands an agent a script of calls. It then looks at the project's disk for what ran, and at
what the model was told of each call.
"""
