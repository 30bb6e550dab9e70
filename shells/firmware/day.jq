# Turns the sender's /deliveries into day.txt: `jq -jf day.jq deliveries.json`.
# Three lines give the time, the tolerance and the number of deliveries. Each delivery is then
# three lines (its id, its signature, its body's length in bytes) and the body.
"\(.now)\n\(.tolerance)\n\(.deliveries | length)\n",
(.deliveries[] | "\(.delivery_id)\n\(.signature)\n\(.body | utf8bytelength)\n\(.body)")
