CREATE OR ALTER PROCEDURE [dbo].[usp_Add]
    @size AS int
AS
    SET NOCOUNT ON;
    CREATE TABLE #work (id int);
    BEGIN TRAN;
    EXEC @status = [dbo].[usp_Log] N'C:\';
    COMMIT;
GO
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `clear`()
BEGIN
    IF 1 THEN CALL tidy; END IF;
END$$
DELIMITER ;
CREATE PACKAGE BODY shop AS
    FUNCTION total(a NUMBER) RETURN NUMBER IS
        b NUMBER;
    BEGIN
        RETURN CASE WHEN a > 0 THEN a END;
    END total;
END shop;
/
SELECT 1;
