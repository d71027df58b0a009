import MiniSearch from "minisearch";

export const PRICES = { hat: 25, scarf: 30, socks: 8, "red shoes": 80, "blue shoes": 85 };
export type Product = keyof typeof PRICES;

export const totalOf = (products: Product[]) =>
  products.reduce((sum, product) => sum + PRICES[product], 0);

/** In this shop, every customer has made the same two orders. */
export const ORDERS = [
  { id: "1042", item: "rain jacket", amount: 120 },
  { id: "1057", item: "wool gloves", amount: 18 },
];

export interface Article {
  id: string;
  title: string;
  text: string;
}

export const ARTICLES: Article[] = [
  {
    id: "shipping",
    title: "Shipping times",
    text: "Standard shipping takes 3 to 5 working days. Express delivery arrives the next day.",
  },
  {
    id: "shipping-costs",
    title: "Delivery costs",
    text: "Shipping is free from $50. Below that it costs $5, and express costs $12.",
  },
  {
    id: "refunds",
    title: "Refunds",
    text: "A refund reaches your card within 5 working days.",
  },
  {
    id: "returns",
    title: "Returns and exchanges",
    text: "You can return or exchange anything unworn within 30 days, with our free label.",
  },
  {
    id: "payment",
    title: "Ways to pay",
    text: "We take cards and bank transfers, and charge you when the parcel leaves.",
  },
  {
    id: "sizes",
    title: "Sizes, from a customer's review",
    text: "They run small, so go half a size up for a good fit.",
  },
  {
    id: "washing",
    title: "Washing wool, from a customer's review",
    text: "Wash wool by hand in cold water, and dry it flat.",
  },
];

const COMMON_WORDS =
  /^(.{1,2}|and|are|can|does|for|from|how|our|that|they?|what|when|with|your?)$/i;

const index = new MiniSearch<Article>({
  fields: ["title", "text"],
  processTerm: (word) => (COMMON_WORDS.test(word) ? null : word.toLowerCase().replace(/s$/, "")),
  searchOptions: { prefix: true, boost: { title: 2 } },
});
index.addAll(ARTICLES);

/** The three best articles. In a real shop, this is a call to your search service. */
export async function searchHelp(query: string): Promise<Article[]> {
  const hits = index.search(query).slice(0, 3);
  return hits.flatMap((hit) => ARTICLES.filter(({ id }) => id === hit.id));
}
