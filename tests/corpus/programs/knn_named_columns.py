import pandas as pd


def predict_species(flowers, query, k=5):
    squared_distances = (
        (flowers["sepal_length"] - query["sepal_length"]) ** 2
        + (flowers["sepal_width"] - query["sepal_width"]) ** 2
        + (flowers["petal_length"] - query["petal_length"]) ** 2
        + (flowers["petal_width"] - query["petal_width"]) ** 2
    )
    return flowers.loc[squared_distances.nsmallest(k).index, "species"].mode()[0]


train = pd.read_csv("flowers.csv")
test = pd.read_csv("flowers_test.csv")
predictions = [predict_species(train, row) for _, row in test.iterrows()]
print((test["species"] == predictions).mean())
