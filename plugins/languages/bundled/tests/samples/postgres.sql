-- Orders.
CREATE TABLE IF NOT EXISTS public."orders" (
    id serial PRIMARY KEY,
    total numeric(10, 2) DEFAULT round(0),
    CONSTRAINT positive CHECK (total > 0)
);
CREATE UNIQUE INDEX by_total ON orders (total);
CREATE INDEX ON orders (id);
CREATE MATERIALIZED VIEW big AS
    SELECT * FROM orders WHERE note = 'it''s é';
CREATE TYPE color AS ENUM ('red');
CREATE OR REPLACE FUNCTION shop.add(a int) RETURNS int AS $body$
BEGIN
    /* it's code */
    INSERT INTO orders (total) VALUES (shop.tax(a));
    EXECUTE $$ SELECT 1 $$;
END;
$body$ LANGUAGE plpgsql;
CREATE TRIGGER audit AFTER INSERT ON orders
    FOR EACH ROW EXECUTE FUNCTION log_it();
GRANT CREATE TABLE TO someone;
