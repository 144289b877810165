CREATE SCHEMA shop;
CREATE SEQUENCE shop.ids;
CREATE TABLE shop.items (
    `id` int,
    price int DEFAULT round(1),
    UNIQUE (id)
);
CREATE VIEW cheap AS SELECT lower(name) FROM items AS i (name);
CREATE FUNCTION twice(a int) RETURNS int AS $$
    SELECT times(a, 2);
$$ LANGUAGE sql;
COMMENT ON FUNCTION twice(int) IS 'not a call';
