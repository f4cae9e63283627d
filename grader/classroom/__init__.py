"""A whole class: from a platform's download to its gradebook."""
