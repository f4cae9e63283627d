title: {en: "The lecture's least squares: solve it", pl: "Najmniejsze kwadraty z wykładu: wyznacz wagi"}
algorithm: least-squares
points: 8
data:
  attributes: [[1, 1], [1, 2], [1, 3], [2, 1], [2, 2], [2, 3]]
  target: [2, 5, 8, 3, 4, 5]
