"""Each vendor's wire format, for `model_server`: `check` refuses a request, `events` answers it.

The rules are the vendors'; the messages only keep the words by which a client knows each refusal.
"""
