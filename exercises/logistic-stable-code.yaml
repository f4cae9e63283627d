title: {en: A sigmoid that does not overflow, pl: Funkcja logistyczna bez przepełnienia}
algorithm: logistic-gd
answer: code
function: stable_logistic_gd
points: 10
text:
  en: Your function must also work when $|g|$ is in the thousands.
  pl: Funkcja musi działać także wtedy, gdy $|g|$ sięga tysięcy.
extreme_cases: true
