"""Reads a request from stdin. Says whether its headers are valid or, if it has none, makes them."""

import json
import os
import sys
import time

from slack_sdk.signature import SignatureVerifier

request = json.load(sys.stdin)
verifier = SignatureVerifier(os.environ["SECRET"])
if "headers" in request:
    answer = verifier.is_valid_request(request["body"], request["headers"])
else:
    now = str(int(time.time()))
    signature = verifier.generate_signature(timestamp=now, body=request["body"])
    answer = {"x-slack-request-timestamp": now, "x-slack-signature": signature}
json.dump(answer, sys.stdout)
