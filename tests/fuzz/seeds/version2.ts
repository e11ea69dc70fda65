[Version] 2.0
# MHz Z MA R 50
[Number of Ports] 2
[Two-Port Data Order] 12_21
[Number of Frequencies] 2
[Number of Noise Frequencies] 1
[Reference] 50
75
[Matrix Format] Lower
[Begin Information]
[End Information]
[Network Data]
1 60 5 10 0 80 -9
2 60 5 10 0 80 -9
[Noise Data]
1 2 3 4 5
[End]
