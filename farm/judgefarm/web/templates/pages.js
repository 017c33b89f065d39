{% include "steps.js" %}

{% include "live.js" %}
